# One Hot Spot jump, inside a Plan. x counts from the left and y from the bottom, both from 0.

string robot
uint8 from_x
uint8 from_y
uint8 to_x
uint8 to_y
uint32 last_step  # the step of the command that ends this jump
