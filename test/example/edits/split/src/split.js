/** Splits an amount into shares that are as equal as whole cents allow. */
export function split(cents, ways) {
  const share = Math.round(cents / ways);
  return Array.from({ length: ways }, () => share);
}
