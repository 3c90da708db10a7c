Feature: Greeting
  Scenario: The sidebar greets the user
    When I ask for a greeting 2 times
    Then I am greeted as "friend"
