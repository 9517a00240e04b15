//! `VRCPlayerApi`, `Networking` and `Utilities`.

use udonc_program::{Type, Value};
use udonc_vm::Externs;
use udonc_vm::binding::Typed;

use crate::World;
use crate::handle::{Ref, class};

type Player = Ref<class::Player>;

const MASTER: usize = 0;

pub(super) fn add(externs: &mut Externs<World>) {
    let class = &mut externs.class(Player::ty());
    class.method("get_displayName", |world: &mut World, of: Player| {
        world.players[of.index()].name.clone()
    });
    class.method("get_playerId", |world: &mut World, of: Player| world.players[of.index()].id);
    class.method("get_isLocal", |world: &mut World, of: Player| of.index() == world.local_player);
    class.method("get_isMaster", |of: Player| of.index() == MASTER);
    class.method("IsValid", |world: &mut World, of: Player| of.index() < world.players.len());
    class.function("GetPlayerCount", |world: &mut World| world.players.len() as i32);
    class.function("GetPlayerById", |world: &mut World, id: i32| {
        world.players.iter().find(|player| player.id == id).map(|player| player.handle.clone())
    });

    let class = &mut externs.class(sdk("Networking"));
    class.function("get_LocalPlayer", |world: &mut World| {
        world.players[world.local_player].handle.clone()
    });
    class.function("get_Master", |world: &mut World| world.players[MASTER].handle.clone());
    class.function("get_IsMaster", |world: &mut World| world.local_player == MASTER);

    externs.class(sdk("Utilities")).function("IsValid", |value: Value| !value.is_null());
}

fn sdk(name: &str) -> Type {
    Type::named(&format!("VRC.SDKBase.{name}"), "VRCSDKBase")
}
