/** VS Code turns `[words](target)` in a pop-up into a link, and a link there can run a command. */
export function plain(message: string): string {
  return message.replaceAll("](", "] (");
}
