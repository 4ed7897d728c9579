uint32 id
uint8 state
