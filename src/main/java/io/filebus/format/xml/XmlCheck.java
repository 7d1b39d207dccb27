package io.filebus.format.xml;

import io.filebus.bus.RefusedException;
import io.filebus.bus.Vector;
import io.filebus.format.Printing;
import io.filebus.format.ValueCheck;
import io.filebus.format.tree.Outline;
import io.filebus.format.tree.Outline.Node;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the values that an XML file cannot hold. For one thread and one file. */
public final class XmlCheck implements ValueCheck {
    private final List<Printing> printings;
    private final RootCheck root;

    /** A predicate's value that XML cannot hold is a {@link RefusedException}. */
    public XmlCheck(Format format, List<Column> columns, Outline outline) {
        this.printings = Printing.ofEach(format, columns);
        this.root = new RootCheck(outline, columns.size());
        checkConstants(outline.levels().getFirst());
    }

    private static void checkConstants(Node node) {
        String misfit = node.constant() == null ? null : XmlWriter.misfit(node.constant());
        if (misfit != null) {
            throw new RefusedException("The predicate's value for " + node.name() + " cannot be written: " + misfit);
        }
        node.children().forEach(XmlCheck::checkConstants);
    }

    @Override
    public @Nullable String misfit(int column, Vector vector, int row) {
        String misfit = vector.isNull(row)
                ? null
                : XmlWriter.misfit(printings.get(column).freeText(vector, row));
        return misfit != null ? misfit : root.misfit(column, vector, row);
    }
}
