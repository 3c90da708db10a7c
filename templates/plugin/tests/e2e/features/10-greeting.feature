Feature: Greeting
  Scenario: The sidebar greets me{{citation}}
    Given I am in a chat
    Then I see "Hello from {{title}}"
