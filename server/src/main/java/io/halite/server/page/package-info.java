/** Serves the web page's files. The page itself is a client of the API, among the resources. */
package io.halite.server.page;
