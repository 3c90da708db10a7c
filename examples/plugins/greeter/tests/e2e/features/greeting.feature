Feature: Greeting
  Scenario: The sidebar greets the user
    Given I am in a chat
    When I press the "Greet me" button
    Then I am greeted as "friend"
