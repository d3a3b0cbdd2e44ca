/** Avatica's protocol, in protobuf and JSON, for its stock clients in any language. */
package io.halite.server.avatica;
