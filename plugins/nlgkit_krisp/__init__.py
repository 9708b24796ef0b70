"""KRISP, a semantic parser made of string-kernel classifiers, and the learners built on it.

Why we differ from Kate & Mooney (ACL 2006) and Chen & Mooney (ICML 2008):

- Subsequences have up to three words within six, weighted down for gaps and length. They can then
  be listed, so each SVM is linear in them and needs no kernel matrix.
- The search is exact, since that is cheap once every span is scored.
- A predicate's own words are a head before, between or after its children, so that any grammar
  works unchanged. A production flagged `zero-fertility`, or with no terminals, has no head.
- Each order of up to three children has a classifier, since "Pink4 steals from Purple7" and
  "Purple7 loses it to Pink4" name the players in opposite orders. Each child of a wider production
  is found on its own, by the two words to either side of it.
- Fixed factors give the search a score where no classifier gives one.
- Negatives come from every node where the best wrong derivation differs, which teaches the parser
  not to skip words.
- A pair's score is the geometric mean over its derivation, since the product favours small MRs.
"""

from nlgkit import Register, hookimpl


@hookimpl
def register_learners(register: Register) -> None:
    register("krisp", "nlgkit_krisp.learners:Krisp", "Parses by string-kernel SVMs (Kate & Mooney)")
    register("krisper", "nlgkit_krisp.learners:Krisper", "KRISP, learning from ambiguous comments")
    register("krisper-wasp", "nlgkit_krisp.learners:KrisperWasp", "WASP on KRISPER's matching")
