"""The seeded shuffle, in exact integers: this is what a seed means on every platform."""

WORD = 2**64


def scramble(word: int) -> int:
    word = (word + 0x9E3779B97F4A7C15) % WORD
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % WORD
    word = (word ^ word >> 27) * 0x94D049BB133111EB % WORD
    return word ^ word >> 31


class Dealer:
    def __init__(self, seed: int) -> None:
        self.state = scramble(seed)

    def below(self, bound: int) -> int:
        while True:
            self.state = (self.state + 0xA0761D6478BD642F) % WORD
            high, low = divmod(self.state * (self.state ^ 0xE7037ED1A0B428DB), WORD)
            number, rest = divmod((high ^ low) * bound, WORD)
            if rest >= WORD % bound:
                return number


def shuffled(cards: list[str], seed: int, front: list[str]) -> list[str]:
    """The `front`, then the rest of the sorted `cards` in the seed's order."""
    rest = list(cards)
    dealer = Dealer(seed)
    for card in front:
        rest.remove(card)
    for index in range(len(rest)):
        other = index + dealer.below(len(rest) - index)
        rest[index], rest[other] = rest[other], rest[index]
    return front + rest


def first_player(players: int, seed: int) -> int:
    return Dealer(scramble(seed)).below(players)
