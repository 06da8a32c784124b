/** Something in a module is not modelled, so there can be no proof. The message says what. */
export class Declined extends Error {}
