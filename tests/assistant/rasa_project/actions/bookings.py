from rasa_sdk import Action  # warning: Rasa's SDK is not loaded -> frontdesk.Action
from rasa_sdk.events import SlotSet


class ListBookings(Action):
    def name(self):
        return "action_list_bookings"

    def run(self, dispatcher, tracker, domain):
        return [SlotSet("bookings", [])]
