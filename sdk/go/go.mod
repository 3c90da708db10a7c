module a0kit

go 1.25
