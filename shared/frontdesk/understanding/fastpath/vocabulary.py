"""Which flows' examples use each word. It tells when n-grams have read a whole message, and when they are guessing."""

from collections import defaultdict

from frontdesk.understanding.fastpath.corpus import Corpus
from frontdesk.understanding.fastpath.text import COURTESY_WORDS, content_words, words


class Vocabulary:
    def __init__(self, corpus: Corpus) -> None:
        self._one_flow = len(set(corpus.labels.tolist())) == 1
        self._users: defaultdict[str, set[int]] = defaultdict(set)
        for text, label in zip(corpus.texts, corpus.labels.tolist(), strict=True):
            for word in words(text):
                self._users[word].add(label)

    def has_every_word(self, text: str) -> bool:
        return all(word in self._users or word in COURTESY_WORDS for word in words(text))

    def misses_content(self, text: str) -> bool:
        return any(not self._flows(word) for word in content_words(text))

    def leaves_open(self, text: str) -> bool:
        """True for "cancel my order" if no example says "cancel" and several flows say "order"."""
        users = [self._flows(word) for word in content_words(text)]
        known = [flows for flows in users if flows]
        if self._one_flow:
            # No rival flow shows which words are telling, so most of them must be known.
            return 2 * len(known) <= len(users)
        return len(known) < len(users) and (not known or len(set.intersection(*known)) > 1)

    def _flows(self, word: str) -> set[int]:
        # Near enough to a stem: "refunded" and "tracking" begin with a word that is known.
        forms = (word, *(word[:-cut] for cut in range(1, 5) if len(word) - cut >= 4))
        return {label for form in forms for label in self._users.get(form, ())}
