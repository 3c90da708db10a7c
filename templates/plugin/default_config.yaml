greeting: Hello
user_name: friend
