/** The keys that a URL and SET accept, the reading of their values, and one session's values. */
package io.halite.session.settings;
