Feature: Greeting

  Scenario: The agent greets someone  # BEH-1
    When I say "Please greet Ada"
    And the model calls "greet" with name="Ada"
    Then the tool's result contains "Hello, Ada!"

  Scenario: The agent knows my name  # BEH-2
    Given the plugin's setting "user_name" is "Grace"
    When I say "Who am I?"
    Then the prompt contains "Address the user as Grace."

  Scenario: The sidebar greets me  # BEH-3
    Given I am in a chat
    Then I see "Hello, friend!"

  Scenario: I choose another greeting  # BEH-4
    When I open the plugin's settings
    And I type "Ahoy" into "Greeting"
    And I press the "Save" button
    Then the plugin's setting "greeting" is "Ahoy"
