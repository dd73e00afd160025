/**
 * What a plugin implements. Put its jar in the plugins folder, with each class listed in {@code
 * META-INF/services} under the name of its interface.
 */
@NullMarked
package dev.belfry.plugin;

import org.jspecify.annotations.NullMarked;
