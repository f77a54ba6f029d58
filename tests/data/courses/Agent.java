abstract class Agent {
    enum Action { TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB, CLIMB }

    abstract Action getAction(boolean stench, boolean breeze, boolean glitter, boolean bump, boolean scream);
}
