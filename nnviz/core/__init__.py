"""The maths, in NumPy alone.

Read `backprop` first: it writes the pass as a list of operations, and `trace` runs that list.
`kinds` says what each operation computes, with the functions in `activations` and `costs`.
The rest serves the screen: `matrix` labels the axes, `notation` and `code` write a step, and
`arithmetic` spells one cell of it.
"""
