/** The HTTP client that actions, the mail's sign-in and the registry share. */
@NullMarked
package dev.belfry.schemas.web;

import org.jspecify.annotations.NullMarked;
