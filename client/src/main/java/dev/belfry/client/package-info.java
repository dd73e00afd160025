/**
 * What the roles and the commands share to talk to an installation: connections, topics and
 * commands.
 */
@NullMarked
package dev.belfry.client;

import org.jspecify.annotations.NullMarked;
