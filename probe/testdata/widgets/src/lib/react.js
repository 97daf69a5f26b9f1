import { createElement, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

export const render = (element, into) => flushSync(() => createRoot(into).render(element));

// Renders view(state, setState), and returns a function that reads the state.
export function controlled(view, into) {
  let latest;
  function Owner() {
    const [state, setState] = useState('');
    latest = state;
    return view(state, setState);
  }
  render(createElement(Owner), into);
  return () => latest;
}
