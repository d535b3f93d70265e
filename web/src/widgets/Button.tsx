import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  onClick: () => void;
  shortcut?: string;
  /** The label is written out beside the icon. */
  showLabel?: boolean;
  pressed?: boolean;
  disabled?: boolean;
  class?: string;
}

export function Button({ icon, label, onClick, shortcut, showLabel, pressed, disabled, class: extra = "" }: Props) {
  return (
    <button
      type="button"
      class={`button ${extra}`}
      aria-label={label}
      aria-pressed={pressed}
      title={shortcut ? `${label} (${shortcut})` : label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
      {showLabel && <span>{label}</span>}
    </button>
  );
}
