package io.filebus.web;

import io.filebus.service.Nodes;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;

/** The page of the nodes and their work. */
@Named
@ViewScoped
public class NodesPage extends LivePage<List<Nodes.View>> {
    private static final long serialVersionUID = 1;

    @Inject
    private Nodes nodes;

    @Override
    protected List<Nodes.View> look() {
        return nodes.list();
    }
}
