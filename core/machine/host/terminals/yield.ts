/** How long a call on a terminal gathers output, unless it says otherwise. */
export const defaultYieldMs = 1000;
