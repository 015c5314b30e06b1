import type { JSX } from 'preact';
import { DISTROS, type Distro } from '../../../model/distro.js';
import type { PageWords } from './words.js';

export interface DistroProps {
  distro: Distro | undefined;
  onDistro: (distro: Distro | undefined) => void;
  words: PageWords;
}

export function DistroChoice({ distro, onDistro, words, unset }: DistroProps & { unset: string }): JSX.Element {
  return (
    <label class="field">
      {words.distro}
      <select
        value={distro ?? ''}
        onChange={({ currentTarget }) => onDistro(DISTROS.find((one) => one === currentTarget.value))}
      >
        <option value="">{unset}</option>
        {DISTROS.map((one) => (
          <option value={one}>{words.distros[one]}</option>
        ))}
      </select>
    </label>
  );
}
