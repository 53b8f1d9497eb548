import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface DisclosureProps {
  className: string;
  startsOpen?: boolean | undefined;
  label: ReactNode;
  /** Controls on the label's line, and what stays in view under it. */
  before?: ReactNode;
  after?: ReactNode;
  note?: ReactNode;
  /** Drawn only while it is open, so it loads nothing before. Without any, the label is no button. */
  children: ReactNode;
}

export function Disclosure({
  className,
  startsOpen = false,
  label,
  before,
  after,
  note,
  children,
}: DisclosureProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <li className={`disclosure ${className}`}>
      <div className="row">
        {before}
        {children ? (
          <button type="button" className="label row grow" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            <ChevronRight />
            {label}
          </button>
        ) : (
          <div className="label row grow">{label}</div>
        )}
        {after}
      </div>
      {note}
      {isOpen && children}
    </li>
  );
}
