// The page's own words, explained where they are used. A tooltip would reach neither a finger nor the keyboard.

import { h } from "./dom.js";

const MEANINGS = {
  stored: "The string is frequent enough that the index holds its vector, made from what stands around it.",
  projected: "The string is too rare to be stored, so its vector was made just now from what stands around it.",
  composed: "The corpus says too little of the string, so its vector was put together from those of its pieces.",
  unknown: "Nothing in the corpus tells what the string is like.",
  group: "Strings that occur in just the same places, as a long name and most of its parts do. They share one vector.",
  shortest: "The least that is enough to find this group: other strings of it that cannot be cut any shorter.",
  cluster: "A class of groups whose vectors are alike.",
  view: "One sense of “alike”, with its own vectors and clusters.",
  "*": "Any word, or the rest of one: *寺を建立.",
  "{a|b}": "One of these.",
  "~a": "That phrase, or one of its 20 nearest neighbors in this view.",
  "\\*": "The sign itself.",
  anywhere: "The string’s own count, which also takes in where it is part of longer words.",
  logDice: "How much of the two words’ occurrences they spend together: 14 at most, and 1 less for half as much.",
  "G²": "Log-likelihood: how sure it is that they meet more often than by chance. It favours frequent words.",
  MI: "Mutual information: how many bits more often than by chance they meet. It favours rare words.",
  keyness: "G² against the other values, negative where the string is rarer. Beyond ±10.8, chance is unlikely.",
  typicality: "The cosine of a member’s vector to the centre of its cluster; 1 at most.",
};

export const glossary = (...words) =>
  h(
    "details.glossary",
    {},
    h("summary", {}, "What these words mean"),
    h(
      "dl",
      {},
      words.map((word) => [h("dt", {}, word), h("dd", {}, MEANINGS[word])]),
    ),
  );
