// Makes a move to another page one entry in the browser's history.
//
// Streamlit first writes the new query under the old path, and then the new path. Back would stop at that
// first address, which shows the old page with the wrong settings, or leads straight forward again.

export function joinHalfMoves() {
  const push = history.pushState.bind(history);
  let isHalfWay = false; // the last entry changed only the query, and the visitor has done nothing since
  for (const name of ["pointerdown", "keydown", "popstate"]) addEventListener(name, () => (isHalfWay = false), true);
  history.pushState = (state, title, address) => {
    const { pathname, search } = new URL(address, location.href);
    const completes = isHalfWay && pathname !== location.pathname && search === location.search;
    isHalfWay = pathname === location.pathname;
    if (completes) history.replaceState(state, title, address);
    else push(state, title, address);
  };
}
