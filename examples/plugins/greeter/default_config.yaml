greeting: Hello
punctuation: "!"
