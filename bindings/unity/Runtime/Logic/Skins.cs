using System;

namespace Lodur.Unity
{
    /// <summary>A puppet's model, and one more for each of its loose limbs while that lies about.</summary>
    internal sealed class Skins : IDisposable
    {
        readonly Skin _body;
        readonly Func<Skin>? _newLimb;
        readonly Skin?[] _limbs = new Skin?[Constants.LimbCount];
        BodyPose _limbPose, _animated;

        /// <param name="newLimbModel">Null if loose limbs are not skinned.</param>
        public Skins(IModel body, Func<IModel>? newLimbModel, SkeletonMapper mapper, bool isOwnAvatar, Rig rig)
        {
            _body = new Skin(body, mapper, isOwnAvatar, rig);
            if (newLimbModel != null) _newLimb = () => new Skin(newLimbModel(), mapper, isOwnAvatar, rig);
        }

        /// <summary>Give the character the pose that the game's animation has left the model in.</summary>
        public void Follow(Puppet puppet)
        {
            if (_body.Model.IsGone) return;
            _body.MovesRoot = false;
            _body.Read(ref _animated);
            puppet.Character.SetPose(_animated);
        }

        public void Show(Puppet puppet)
        {
            puppet.FollowGame();
            var isTheGames = !_body.MovesRoot && puppet.Character.BodyMode == BodyMode.Posed;
            if (!_body.Model.IsGone && !isTheGames) _body.Show(puppet.Skeleton.Pose, puppet.Severing.Lost);
            for (var limb = 0; limb < _limbs.Length && _newLimb != null; limb++)
            {
                if (!puppet.Severing.ReadLoose(Shared.LimbTops[limb], ref _limbPose)) Remove(limb);
                else if ((_limbs[limb] ??= _newLimb()) is { Model: { IsGone: false } } skin)
                    skin.ShowLimb(_limbPose, (Limb)limb);
            }
        }

        /// <summary>Destroys the limbs' models. The body's is the game's own.</summary>
        public void Dispose()
        {
            for (var limb = 0; limb < _limbs.Length; limb++) Remove(limb);
        }

        void Remove(int limb)
        {
            _limbs[limb]?.Model.Dispose();
            _limbs[limb] = null;
        }
    }
}
