/** In a call's `_meta` it asks how a call failed that answers with `ok`, and in the result's it says so. */
export const SHORTFALL_KEY = 'deckhand/shortfall';
