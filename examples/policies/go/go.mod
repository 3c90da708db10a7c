module guest

go 1.25

require a0kit v0.0.0

// `a0kit component build` writes it.
replace a0kit => ./.a0kit/go
