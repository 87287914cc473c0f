"""A 5×5 map from the 15 segments that have an exit. Only those that fit their neighbours are laid."""

import lootwright as lw

print(lw.lay_tiles(seed=6), end="\n\n")

# Your own segments are a table like any other: here long halls are common, and there is one crossing at most.
segments = lw.Table(
    [
        lw.Entry("─", weight=6),
        lw.Entry("│", weight=6),
        lw.Entry("┼", stock=1),
        *"┌┐└┘├┤┬┴",
    ]
)
print(lw.lay_tiles(seed=6, size=(24, 6), segments=segments))
