greeting: Hello from {{title}}
