// The page for an address whose token is wrong, as after a restart. It goes on to the right one.
import { findToken, withToken } from "./session/handover.js";

const token = await findToken();
if (token) location.replace(withToken(token));
