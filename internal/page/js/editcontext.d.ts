// TypeScript's DOM library does not have EditContext.
interface HTMLElement {
  editContext: object | null;
}
