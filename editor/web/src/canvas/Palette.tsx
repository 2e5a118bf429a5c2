import { Fragment, type KeyboardEvent, useState } from "react";
import { lookOf } from "../graph/categories";
import { type Offer, search } from "./offers";

export const OFFER_TYPE = "application/x-tickwood-offer";

interface Props {
  offers: Offer[];
  /** Stands in place of the help until an offer is pointed at. */
  hint: string;
  isPopup?: boolean;
  onPick(offer: Offer): void;
}

export function Palette({ offers, hint, isPopup, onPick }: Props) {
  const [query, setQuery] = useState("");
  const [pointed, setPointed] = useState<string>();
  const isSearch = query.trim() !== "";
  const found = isSearch
    ? search(offers, query)
    : [...new Set(offers.map((offer) => offer.category))].flatMap((category) =>
        offers.filter((offer) => offer.category === category),
      );
  const current = found.find((offer) => offer.id === pointed) ?? (isSearch ? found[0] : undefined);

  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const index = Math.max(0, Math.min(found.length - 1, found.indexOf(current!) + step));
      setPointed(found[index]?.id);
      const buttons = event.currentTarget.parentElement!.querySelectorAll("button");
      buttons[index]?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && current) {
      event.preventDefault();
      onPick(current);
    }
  };

  return (
    <section className="canvas-palette" aria-label={isPopup ? "Add a card here" : "Palette"}>
      <input
        type="search"
        aria-label="Search the palette"
        placeholder="Search nodes"
        autoFocus={isPopup}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setPointed(undefined);
        }}
        onKeyDown={onKeyDown}
      />
      <div className="canvas-offers">
        {found.map((offer, index) => {
          const { colour, Icon } = lookOf(offer.category);
          const isFirst = !isSearch && offer.category !== found[index - 1]?.category;
          return (
            <Fragment key={offer.id}>
              {isFirst && <h2>{offer.category}</h2>}
              <button
                className={offer === current ? "quiet canvas-current" : "quiet"}
                aria-label={offer.kind === "effect" ? `${offer.title} effect` : offer.title}
                tabIndex={-1}
                draggable={!isPopup}
                onDragStart={(event) => event.dataTransfer.setData(OFFER_TYPE, offer.id)}
                onMouseMove={() => setPointed(offer.id)}
                onClick={() => onPick(offer)}
              >
                <Icon size={13} color={colour} aria-hidden />
                <span>{offer.title}</span>
                {isSearch && offer.kind === "effect" && <small>effect</small>}
              </button>
            </Fragment>
          );
        })}
        {!found.length && <p className="muted">Nothing here matches {query}.</p>}
      </div>
      <p className="canvas-help" aria-live="polite">
        {current && <strong>{current.title}</strong>}
        {current ? current.help.replaceAll("`", "") : hint}
      </p>
    </section>
  );
}
