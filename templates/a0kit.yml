# a0kit's settings. `a0kit rules` lists the rules and their levels.
