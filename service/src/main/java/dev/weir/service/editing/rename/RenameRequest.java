package dev.weir.service.editing.rename;

import dev.weir.etl.graph.Port;
import java.util.List;

/**
 * A field that the user wants to rename.
 *
 * @param port the port at which the user saw the field
 * @param readers the stages that read the port and are to get the field under its new name
 */
public record RenameRequest(Port port, List<String> readers, String old, String next) {}
