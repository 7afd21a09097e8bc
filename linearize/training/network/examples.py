"""Turning sentences of one length into the bags that the network learns to order, with the faults of real input."""

from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from linearize.scoring.network.layout import ALTERNATIVE, CASED, FIRST_ROLE, OPTIONAL, WORD
from .corpus import NO_FORM, Ints, TrainingCorpus

# Shares of the batches.
UNFINISHED = 0.05  # These lose their last word, which is usually a full stop.
WITH_CHOICES = 0.12
WITH_OPTIONAL = 0.12
WITH_INVENTORY = 0.08  # These get an inventory of optional function words and punctuation, whatever the sentence needs.
INVENTORY_WITH_CHOICES = 0.5
# Shares of the sentences.
LOWER_CASED = 0.12
NO_CAPITAL, INVENTORY_NO_CAPITAL = 0.05, 0.6  # These lose the capital of their first word.
ALL_AFFECTED = 0.5  # In these, every eligible word gets choices or is optional; in the others, a random share does.
ANY_OPTIONAL = 0.15  # In these, any word may be optional, not only function words.
# Shares of the words.
STRANGE_ALTERNATIVE = 0.04  # These get a random word as an alternative, rather than a form of the same lemma.
OPTIONAL_OF_ANY = 0.3
LEFT_TO_INVENTORY = 0.92

ALTERNATIVES_PER_WORD = 1.5  # A bag has room for this many alternatives per word; any more are left out.
DISTRACTORS_PER_WORD = 0.6
INVENTORY = 96  # The inventory has this many words, counting copies of the commonest.
COPY_WORTHS = 1, 0.06, 0.01
MIN_INVENTORY = 0.4  # A bag is offered at least this share of the inventory.
ABSENT = -1


class Bags(NamedTuple):
    """Each tensor is [sentence, item]. The first `length` items are the sentence, then other forms and distractors."""

    forms: Tensor
    roles: Tensor
    last_steps: Tensor  # the last step at which the item is still in the bag; ABSENT for padding
    length: int

    def joined(self, forms: Tensor, roles: Tensor, last_steps: Tensor) -> "Bags":
        added = forms, roles, last_steps.masked_fill(forms == NO_FORM, ABSENT)
        forms, roles, last_steps = (torch.cat(pair, 1) for pair in zip(self[:3], added, strict=True))
        return Bags(forms, roles, last_steps, self.length)


class Examples:
    def __init__(self, corpus: TrainingCorpus, device: torch.device) -> None:
        self.device, self.lengths = device, corpus.lengths
        self.starts = np.cumsum(corpus.lengths, dtype=np.int64) - corpus.lengths
        self.words = torch.from_numpy(corpus.words).to(device)
        self.rows, self.lowered, counts, self.function_shares, punctuation, self.readings, self.other_forms = (
            torch.from_numpy(table).to(device) for table in corpus.forms
        )
        self.any_words = counts.double().cumsum(0)
        self.function_words = (counts * self.function_shares).double().cumsum(0)
        worths = torch.outer(counts * self.function_shares.maximum(punctuation), counts.new_tensor(COPY_WORTHS)).ravel()
        slots = worths.topk(min(INVENTORY, int(worths.count_nonzero()))).indices.int()
        self.inventory, self.copies = slots // len(COPY_WORTHS), slots % len(COPY_WORTHS)
        self.row_count = int(corpus.forms.rows.max()) + 1

    def plain(self, sentences: Ints, cut: int = 0) -> Bags:
        length = int(self.lengths[sentences[0]]) - cut
        places = torch.arange(length, device=self.device)
        starts = torch.from_numpy(self.starts[sentences]).to(self.device, non_blocking=True)
        forms = self.words[starts[:, None] + places]
        return Bags(forms, torch.zeros_like(forms), places.expand_as(forms), length)

    def varied(self, sentences: Ints, random: Random) -> Bags:
        length = int(self.lengths[sentences[0]])
        cut = int(random.random() < UNFINISHED and length > 2)
        if random.random() < WITH_INVENTORY:
            # Fewer fit, as the bags are large.
            sentences = sentences[: 1 + 2 * len(sentences) * length // (length + INVENTORY)]
            bags = self.with_inventory(self.without_capital(self.plain(sentences, cut), INVENTORY_NO_CAPITAL))
            if random.random() < INVENTORY_WITH_CHOICES:
                bags = self.with_choices(bags, bags.roles != OPTIONAL)
        else:
            bags = self.without_capital(self.plain(sentences, cut), NO_CAPITAL)
            if random.random() < WITH_OPTIONAL:
                bags = self.with_optional(bags)
            if random.random() < WITH_CHOICES:
                bags = self.with_choices(bags, bags.last_steps != ABSENT)
        lower = self.chance(len(sentences), 1) < LOWER_CASED
        return bags._replace(forms=torch.where(lower, self.lowered[bags.forms], bags.forms))

    def without_capital(self, bags: Bags, share: float) -> Bags:
        lower = (self.chance(len(bags.forms), 1) < share) & (bags.last_steps == 0)
        return bags._replace(forms=torch.where(lower, self.lowered[bags.forms], bags.forms))

    def with_inventory(self, bags: Bags) -> Bags:
        count = len(bags.forms)
        offered = self.chance(count, len(self.inventory)) < MIN_INVENTORY + self.affected(count)
        fits = (bags.forms[..., None] == self.inventory) & (self.chance(count, bags.length, 1) < LEFT_TO_INVENTORY)
        taken = fits & (fits.cumsum(1) == self.copies + 1) & offered[:, None]
        forms = self.inventory * (offered & ~taken.any(1))
        marked = bags._replace(roles=bags.roles + OPTIONAL * taken.any(2))
        return marked.joined(forms, torch.full_like(forms, OPTIONAL), torch.full_like(forms, bags.length))

    def with_optional(self, bags: Bags) -> Bags:
        count, room = len(bags.forms), 2 + int(DISTRACTORS_PER_WORD * bags.length)
        any_word = self.chance(count, 1) < ANY_OPTIONAL
        shares = torch.where(any_word, OPTIONAL_OF_ANY, self.function_shares[bags.forms]) * self.affected(count)
        optional = self.chance(count, bags.length) < shares
        # Draw up to twice as many distractors as optional words, so that their number reveals little.
        wanted = (optional.sum(1, keepdim=True) + 0.5) * (self.chance(count, 1) + self.chance(count, 1))
        forms = torch.where(
            any_word, self.draw(self.any_words, count, room), self.draw(self.function_words, count, room)
        )
        forms = forms.masked_fill(torch.arange(room, device=self.device) + 0.5 > wanted, NO_FORM)
        marked = bags._replace(roles=bags.roles + OPTIONAL * optional)
        return marked.joined(forms, torch.full_like(forms, OPTIONAL), torch.full_like(forms, bags.length))

    def with_choices(self, bags: Bags, eligible: Tensor) -> Bags:
        count, size = bags.forms.shape
        draws = torch.randint(self.readings.shape[1], (count, size), device=self.device)
        other_forms = self.other_forms[self.readings[bags.forms, draws]]
        strange = self.chance(count, size) < STRANGE_ALTERNATIVE
        other_forms[..., 0] = torch.where(strange, self.draw(self.any_words, count, size), other_forms[..., 0])
        # Words fill the room for alternatives in a random order, so that having choices says nothing of position.
        turns = self.chance(count, size).argsort(1)
        affected = (self.chance(count, size) < self.affected(count)) & eligible
        offered = (other_forms != NO_FORM) & affected[..., None]
        room = 8 + int(ALTERNATIVES_PER_WORD * bags.length)
        needed = offered.sum(2).gather(1, turns).cumsum(1)
        offered &= (needed.gather(1, turns.argsort(1)) <= room)[..., None]
        roles = bags.roles + ALTERNATIVE * offered.any(2)
        picks = offered.flatten(1).byte().argsort(dim=1, descending=True, stable=True)[:, :room]
        owners = picks // other_forms.shape[2]
        forms = (other_forms * offered).flatten(1).gather(1, picks)
        return bags._replace(roles=roles).joined(forms, roles.gather(1, owners), bags.last_steps.gather(1, owners))

    def embedding_rows(self, bags: Bags, word_dropout: float = 0) -> Tensor:
        """[sentence, item, feature], the role being the last feature. Rare words are made unknown the most often."""
        rows = self.rows[bags.forms]
        if word_dropout:
            unknown = self.chance(*bags.forms.shape) < word_dropout * (rows[..., WORD] / self.row_count).sqrt()
            for feature in (WORD, CASED):
                rows[..., feature].masked_fill_(unknown, feature)
        return torch.cat([rows, FIRST_ROLE + bags.roles[..., None]], 2)

    def affected(self, count: int) -> Tensor:
        return (self.chance(count, 1) / (1 - ALL_AFFECTED)).clamp(max=1)

    def draw(self, cumulative: Tensor, *shape: int) -> Tensor:
        points = torch.rand(shape, dtype=torch.float64, device=self.device) * cumulative[-1]
        return torch.searchsorted(cumulative, points, out_int32=True)

    def chance(self, *shape: int) -> Tensor:
        return torch.rand(shape, device=self.device)
