package dev.weir.service.editing.rename;

import dev.weir.etl.graph.Port;
import java.util.List;

/**
 * A field that the user wants to rename.
 *
 * @param port where the user saw it
 * @param readers those of the port's readers that are to get it under its new name
 */
public record RenameRequest(Port port, List<String> readers, String old, String next) {}
