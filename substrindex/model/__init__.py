"""Makes a model: an index less its corpus. Its text is its vocabulary, so the code of an index answers for it."""
