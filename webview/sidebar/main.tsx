import { render } from 'preact';
import type { SidebarState, ToSidebar } from '../../src/protocol/sidebar';
import type { Live } from '../../src/protocol/socket';
import { host } from '../host';
import { LiveContext } from './live';
import { Sidebar } from './sidebar';
import './sidebar.css';

let live: Live = { activities: [] };
/** Preact skips an element that it has seen before, so an agent's activity redraws only what shows it. */
let page = <></>;

window.addEventListener('message', ({ data: message }: MessageEvent<ToSidebar>) => {
  if (message.type === 'live') ({ live } = message);
  else page = pageOf(message.state);
  render(<LiveContext.Provider value={live}>{page}</LiveContext.Provider>, document.body);
});
host.postMessage({ type: 'ready' });

function pageOf(state: SidebarState) {
  return <Sidebar key={state.folder?.uri} state={state} />;
}
