Feature: Greeting
  Background:
    Given this is count 1

  Rule: The form greets
    Scenario Outline: <name> is greeted
      Given I am in a chat
      When I fill in:
        | Name | <name> |
        | Tone | <tone> |
      And I <box> "Loud"
      And <submit>
      Then I see "<greeting>"
      And the "Name" field holds "<name>"
      And this is count 2

      Examples:
        | name | tone | box    | submit                     | greeting             |
        | Ada  | Dry  | tick   | I press the "Greet" button | Dry greetings, Ada!  |
        | Bo   | Warm | untick | I click on "Greet"         | Warm greetings, Bo.  |

    @switch
    Scenario: It can be set and switched off
      Given the plugin's setting "style.tone" is "dry"
      And the plugin is enabled
      Then I see:
        """
        hello from demo
        Greet all
        """
      And the plugin's setting "style.tone" is "dry"
      When I disable the plugin
      Then I do not see "Hello from Demo"
      And the plugin is disabled

    Scenario: The next scenario finds it as it was
      Then the plugin's setting "style.tone" is "warm"
      And the page can be read
      And the "Locked" button is disabled
      And misuse of the page is refused
      And the plugin is listed

    # Needs a microphone, see #12
    @skip
    Scenario: It hears the user
      Then nothing defines this

    Scenario: It answers
      Given a model is needed
      Then the step panics
