Feature: Chats
  Scenario: A tool is called
    Given the plugin's setting "mark" is "!"
    When I say "Shout it"
    And the model calls "shout" with text="milk"
    Then the tool's result contains "MILK!"
    But the tool's result does not contain "milk"
    And the prompt contains "Speak up."
    When the model answers "It is done."
    Then the reply contains "It is done."

  Scenario: A refusal is expected
    When the model tries to call "shout" with text=""
    Then the tool's result contains "nothing to shout"

  Scenario: An own step chats
    Then Python has "tea" shouted

  Scenario: The page shows the chat
    When the model calls "shout" with:
      | text | milk |
    Then I see "A chat is open"

  Scenario: It finds its own message
    When I say "Remember the milk"
    Then the prompt contains "milk"

  Scenario: It finds its own answer
    When the model calls "shout" with {"text": "milk"}
    And the model answers "MILK"
    Then the reply contains "MILK"
    And the tool's result does not contain "Error"

  Scenario: The result is wrong
    When the model calls "shout" with text="milk"
    Then the tool's result contains "milk"

  Scenario: The tool raises
    When the model calls "shout" with text=7

  Scenario: The tool refuses
    When the model calls "shout" with text=""

  Scenario: The tool is misspelt
    When the model calls "shuot"
    Then the tool's result contains "shuot"

  Scenario: The turn fails after the last check
    When the model calls "shout" with text="late"
    Then the tool's result contains "LATE"
