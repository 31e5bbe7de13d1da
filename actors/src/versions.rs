//! The project versions that this process has compiled.

use std::sync::Arc;

use arc_swap::{ArcSwap, Guard};
use parking_lot::Mutex;
use turnwise_engine::{Catalog, Conversation, Project, project::Listings};

use crate::{Error, Ports, store::Store};

pub(crate) struct Versions {
    catalog: ArcSwap<Catalog>,
    /// Every version in the catalog. Its lock also orders changes to the catalog.
    all: Mutex<Vec<Arc<Project>>>,
}

impl Versions {
    pub fn new(current: Arc<Project>) -> Versions {
        Versions {
            catalog: ArcSwap::from_pointee(Catalog::new(current.clone())),
            all: Mutex::new(vec![current]),
        }
    }

    pub fn catalog(&self) -> Guard<Arc<Catalog>> {
        self.catalog.load()
    }

    /// Adds the tools that the project's MCP servers list.
    pub async fn complete(project: Arc<Project>, ports: &Ports) -> Result<Arc<Project>, Error> {
        let mut listings = Listings::default();
        for server in project.mcp_servers() {
            let listed = ports.tool.list(&project, server).await.map_err(Error::Setup)?;
            listings.extend(listed.map(|tools| (server.name.clone(), tools)));
        }
        if listings.is_empty() {
            return Ok(project);
        }
        project
            .with_listings(&listings)
            .map(Arc::new)
            .map_err(|report| Error::Setup(report.to_string()))
    }

    /// Lets the ports turn a version down, and stores it before any conversation can name it.
    pub async fn prepare(project: &Arc<Project>, ports: &Ports) -> Result<(), Error> {
        ports.tool.prepare(project).await.map_err(Error::Setup)?;
        ports.model.prepare(project).await.map_err(Error::Setup)?;
        if let Some(router) = &ports.router {
            router.prepare(project).await.map_err(Error::Setup)?;
        }
        Ok(ports.store.put_version(project.version(), &project.to_stored()).await?)
    }

    pub fn make_current(&self, project: Arc<Project>) {
        self.add(project, true);
    }

    /// Fetches the versions that a loaded conversation is on. Without one, the engine ends the session and tells the
    /// customer, which is better than a conversation that can never be written to again.
    pub async fn fetch_for(
        &self,
        conversation: &Conversation,
        store: &dyn Store,
    ) -> Result<(), Error> {
        let missing: Vec<_> =
            conversation.versions().filter(|id| self.catalog().get(*id).is_none()).collect();
        for id in missing {
            match store.version(id).await?.map(|stored| Project::from_stored(&stored)) {
                Some(Ok(project)) => self.add(Arc::new(project), false),
                Some(Err(error)) => {
                    tracing::error!(version = %id, %error, "a project version is unusable")
                }
                None => tracing::error!(version = %id, "a project version is not in the store"),
            }
        }
        Ok(())
    }

    fn add(&self, project: Arc<Project>, is_current: bool) {
        let mut all = self.all.lock();
        let current = if is_current { project.clone() } else { self.catalog().current().clone() };
        all.retain(|known| known.version() != project.version());
        all.push(project);
        let mut catalog = Catalog::new(current);
        all.iter().rev().for_each(|known| catalog.add(known.clone()));
        self.catalog.store(Arc::new(catalog));
    }
}
