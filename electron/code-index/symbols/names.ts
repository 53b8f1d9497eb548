/** `Cart::total()`, `Cart#total` and `Cart.total` are one name. */
export const dottedName = (name: string): string =>
  name
    .trim()
    .replace(/::|\\|->|(?<=\w)#/g, '.')
    .replace(/\(\)$/, '');
export const lastName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
export const endsWithName = (whole: string, end: string): boolean => `.${whole}`.endsWith(`.${end}`);

/** Keeps the items that pass each test in turn, passing over a test that none passes. */
export function narrow<Item>(items: Item[], ...tests: ((item: Item) => boolean)[]): Item[] {
  return tests.reduce((kept, test) => (kept.some(test) ? kept.filter(test) : kept), items);
}
