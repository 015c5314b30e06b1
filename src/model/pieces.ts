// The pastes that a person gives one after another. Of two files it is not known which is the newer; of these it is.

export const pieceName = (index: number): string => (index ? `paste-${index + 1}` : 'paste');

const numberOf = (source: string): number =>
  Number(/^paste-(\d+)$/.exec(source)?.[1] ?? (source === 'paste' ? 1 : Number.NaN));

/** Whether both are pieces, and `source` was given after `other`. */
export const isLaterPiece = (source: string, other: string): boolean => numberOf(source) > numberOf(other);
